/** Works out what a tool call would do, and applies the guard rules to it. */
@NullMarked
package io.reviewloop.guard.policy;

import org.jspecify.annotations.NullMarked;
