/** Runs child processes. */
@NullMarked
package io.reviewloop.platform.process;

import org.jspecify.annotations.NullMarked;
