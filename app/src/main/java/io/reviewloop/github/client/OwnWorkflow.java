package io.reviewloop.github.client;

import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The {@code reviewloop.github.own-workflow.*} settings: the GitHub Actions workflow in which ReviewLoop itself runs. Its
 * jobs are not among the pull request's checks. Our push queues another run of it, which cannot start until this one ends.
 */
public record OwnWorkflow(
        @DefaultValue("") String name, @DefaultValue("") String job) {
    public static final OwnWorkflow NONE = new OwnWorkflow("", "");

    /** {@code workflow} is empty outside Actions, and if the token may not read Actions. Then only the name can tell. */
    boolean hasJob(String workflow, String checkName) {
        return workflow.isEmpty() ? !job.isEmpty() && checkName.equals(job) : workflow.equals(name);
    }
}
