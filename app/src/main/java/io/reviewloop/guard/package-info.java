/** What an agent's tool call may not do. A call goes from {@code HookPayload}, which works out what it would do, through a {@code Gatekeeper} to {@code Verdicts}. */
@NullMarked
package io.reviewloop.guard;

import org.jspecify.annotations.NullMarked;
