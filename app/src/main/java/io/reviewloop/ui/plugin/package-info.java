/** Installs and checks the Copilot CLI plugin. */
@NullMarked
package io.reviewloop.ui.plugin;

import org.jspecify.annotations.NullMarked;
