/** The values that the other packages exchange. Nothing here has an effect. */
@NullMarked
package io.reviewloop.model;

import org.jspecify.annotations.NullMarked;
