/** The command line. Only {@code serve} starts Spring. */
@NullMarked
package io.reviewloop.cli;

import org.jspecify.annotations.NullMarked;
