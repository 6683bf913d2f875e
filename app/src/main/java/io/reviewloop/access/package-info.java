/** Who is asking, and what they may see and do. */
@NullMarked
package io.reviewloop.access;

import org.jspecify.annotations.NullMarked;
