/** What the doors call. Each call says who asks, and changes a loop only by recording a wish and waking it. */
@NullMarked
package io.reviewloop.facade;

import org.jspecify.annotations.NullMarked;
