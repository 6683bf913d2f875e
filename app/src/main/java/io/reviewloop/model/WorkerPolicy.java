package io.reviewloop.model;

import java.util.List;

/**
 * What the operator allows the {@code command} worker.
 *
 * @param confined if false, it is confined only for pull requests from forks
 * @param files what it may read beyond the system, the toolchains and the files on its command line
 */
public record WorkerPolicy(boolean confined, List<String> files, List<AllowedHost> hosts) {}
