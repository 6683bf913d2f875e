/** What every feature needs from the process and the machine. */
@NullMarked
package io.reviewloop.platform;

import org.jspecify.annotations.NullMarked;
