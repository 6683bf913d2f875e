/** The entry point, and the wiring that turns settings into the other packages' parts. */
@NullMarked
package io.reviewloop;

import org.jspecify.annotations.NullMarked;
