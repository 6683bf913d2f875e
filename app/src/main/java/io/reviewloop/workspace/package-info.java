/** A repository's files, patches and diffs. */
@NullMarked
package io.reviewloop.workspace;

import org.jspecify.annotations.NullMarked;
