package io.reviewloop.workspace.build;

/** Gives the name by which a repository's verify profile is chosen, which may be one that it had before a rename. */
public interface VerifyProfileNames {
    String profileNameOf(String repository);
}
