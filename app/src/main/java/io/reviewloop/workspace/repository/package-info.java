/** Reads a repository's .github/reviewloop.yml. */
@NullMarked
package io.reviewloop.workspace.repository;

import org.jspecify.annotations.NullMarked;
