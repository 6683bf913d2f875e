package io.reviewloop.loop;

/** Whether loops publish a commit status. It is an interface so that tests can switch it without a restart. */
public interface CommitStatusSetting {
    boolean enabled();
}
