/** What people write to steer the service: its settings, the rubric, and a repository's own file. */
@NullMarked
package io.reviewloop.config;

import org.jspecify.annotations.NullMarked;
