/** Puts ReviewLoop's plugin into a person's Copilot CLI, and checks it. */
@NullMarked
package io.reviewloop.plugin;

import org.jspecify.annotations.NullMarked;
