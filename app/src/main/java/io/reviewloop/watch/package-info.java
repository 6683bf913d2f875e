/** What brings a pull request to our notice: the hints of webhooks, and the watch rules. */
@NullMarked
package io.reviewloop.watch;

import org.jspecify.annotations.NullMarked;
