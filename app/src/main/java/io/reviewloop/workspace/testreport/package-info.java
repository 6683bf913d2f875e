/** Reads test runners' reports, and compares two runs. */
@NullMarked
package io.reviewloop.workspace.testreport;

import org.jspecify.annotations.NullMarked;
