/** The executors that carry steps out. */
@NullMarked
package io.reviewloop.loop.steps;

import org.jspecify.annotations.NullMarked;
