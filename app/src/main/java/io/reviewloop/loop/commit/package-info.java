/** Writes the messages of a loop's commits. */
@NullMarked
package io.reviewloop.loop.commit;

import org.jspecify.annotations.NullMarked;
