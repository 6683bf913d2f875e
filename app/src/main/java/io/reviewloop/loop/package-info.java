/** Passes, the executors of their steps, the jobs that start them, and {@code LoopService}, the facade for the doors. */
@NullMarked
package io.reviewloop.loop;

import org.jspecify.annotations.NullMarked;
