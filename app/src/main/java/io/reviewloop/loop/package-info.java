/** Passes, the executors of their steps, and the jobs that start them. Start at {@code Reconciler}. */
@NullMarked
package io.reviewloop.loop;

import org.jspecify.annotations.NullMarked;
