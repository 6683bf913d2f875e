/** The checks of the doctor command. */
@NullMarked
package io.reviewloop.ui.doctor;

import org.jspecify.annotations.NullMarked;
