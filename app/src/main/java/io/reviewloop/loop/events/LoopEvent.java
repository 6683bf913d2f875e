package io.reviewloop.loop.events;

/**
 * A change to a stored loop. Events are not stored: {@link LoopUpdate} applies them, and the changed rows are saved.
 */
public sealed interface LoopEvent permits ReviewEvent, FindingEvent, ChangeEvent, RunEvent {

    void applyTo(LoopUpdate update);
}
