package io.reviewloop.workspace;

import io.reviewloop.model.BuildPolicy;
import java.nio.file.Path;

/** One verification's worktree, and what its commands are allowed. */
record Build(Path folder, BuildPolicy policy) {}
