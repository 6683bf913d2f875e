/** Loads a loop's base branch, and follows a repository's renames. */
@NullMarked
package io.reviewloop.loop.repository;

import org.jspecify.annotations.NullMarked;
