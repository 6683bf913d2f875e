/** Reads a repository's rules and commands from one of its commits. */
@NullMarked
package io.reviewloop.repository;

import org.jspecify.annotations.NullMarked;
