/** Who judges findings and who edits files. A worker never writes to GitHub, and nothing it says is taken on trust. */
@NullMarked
package io.reviewloop.worker;

import org.jspecify.annotations.NullMarked;
