/** {@code ./reviewloop demo}. */
@NullMarked
package io.reviewloop.sandbox.demo;

import org.jspecify.annotations.NullMarked;
