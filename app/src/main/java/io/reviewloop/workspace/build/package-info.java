/** Verifies a change with the repository's own commands. */
@NullMarked
package io.reviewloop.workspace.build;

import org.jspecify.annotations.NullMarked;
