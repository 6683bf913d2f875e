/** The dashboard. */
@NullMarked
package io.reviewloop.ui.dashboard;

import org.jspecify.annotations.NullMarked;
