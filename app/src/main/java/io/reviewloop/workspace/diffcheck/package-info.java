/** Rejects edits that no fix may make. */
@NullMarked
package io.reviewloop.workspace.diffcheck;

import org.jspecify.annotations.NullMarked;
