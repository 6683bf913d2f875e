package io.reviewloop.workspace.confinement;

import io.reviewloop.platform.http.AllowedHost;
import java.util.List;

/**
 * What the operator allows the {@code command} worker to do.
 *
 * @param confined if false, the worker is confined only for pull requests from forks
 * @param files the files that it may read in addition to the system, the toolchains and the files on its command line
 */
public record WorkerPolicy(boolean confined, List<String> files, List<AllowedHost> hosts) {}
