/** Mirrors, worktrees, commits and pushes. */
@NullMarked
package io.reviewloop.workspace.git;

import org.jspecify.annotations.NullMarked;
