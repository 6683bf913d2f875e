/** A stateful fake of GitHub, served over HTTP on loopback. Start at {@code Sandbox}. */
@NullMarked
package io.reviewloop.sandbox;

import org.jspecify.annotations.NullMarked;
