/** The command line. */
@NullMarked
package io.reviewloop.ui.cli;

import org.jspecify.annotations.NullMarked;
