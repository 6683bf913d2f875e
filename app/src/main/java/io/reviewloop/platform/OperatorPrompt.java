package io.reviewloop.platform;

import java.util.Optional;

/** Asks the person who started the service a question in the terminal. */
public interface OperatorPrompt {
    /** Asks a yes-or-no question. Returns empty if nobody is at a terminal. */
    Optional<Boolean> ask(String question);
}
