/** Who judges findings and who edits files. No worker writes to the pull request, and nothing one says is taken on trust. */
@NullMarked
package io.reviewloop.worker;

import org.jspecify.annotations.NullMarked;
