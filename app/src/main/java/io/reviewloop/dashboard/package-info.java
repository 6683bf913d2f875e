/** The door for people: server-rendered pages that one small script keeps live. */
@NullMarked
package io.reviewloop.dashboard;

import org.jspecify.annotations.NullMarked;
