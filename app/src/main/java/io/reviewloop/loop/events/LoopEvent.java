package io.reviewloop.loop.events;

/**
 * A change to what the database holds about a loop. Events themselves are not stored: {@link LoopUpdate} applies them,
 * and the rows that differ are saved.
 */
public sealed interface LoopEvent permits ReviewEvent, FindingEvent, ChangeEvent, RunEvent {

    void applyTo(LoopUpdate update);
}
