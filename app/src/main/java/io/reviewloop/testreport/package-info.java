/** Reads what test runners report, and compares two runs of one command. Nothing here has an effect. */
@NullMarked
package io.reviewloop.testreport;

import org.jspecify.annotations.NullMarked;
