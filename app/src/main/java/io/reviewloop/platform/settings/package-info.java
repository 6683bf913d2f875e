/** Reads and checks settings and YAML files. */
@NullMarked
package io.reviewloop.platform.settings;

import org.jspecify.annotations.NullMarked;
