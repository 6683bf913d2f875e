/** Git mirrors and worktrees, and the programs that run in them. */
@NullMarked
package io.reviewloop.workspace;

import org.jspecify.annotations.NullMarked;
