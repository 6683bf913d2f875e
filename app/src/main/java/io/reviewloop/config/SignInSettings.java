package io.reviewloop.config;

import static io.reviewloop.config.SettingValues.positive;
import static io.reviewloop.config.SettingValues.require;

import io.reviewloop.model.Prose;
import java.time.Duration;
import java.util.List;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Who may sign in with GitHub. An entry of each list is a login, or login:ID.
 *
 * @param recheck how long GitHub's word on a membership or a permission holds
 */
public record SignInSettings(
        @DefaultValue("") String clientId,
        @DefaultValue("") String clientSecret,
        @DefaultValue List<String> users,
        @DefaultValue List<String> organisations,
        @DefaultValue List<String> admins,
        Duration recheck) {
    private static final String LOGIN = "\\w[\\w-]{0,99}";
    private static final String ID = "(:[1-9]\\d{0,17})?";

    public boolean isOn() {
        return !clientId.isBlank();
    }

    void check() {
        positive("sign-in.recheck", recheck);
        boolean namesSomebody = !users.isEmpty() || !organisations.isEmpty() || !admins.isEmpty();
        if (!isOn() && clientSecret.isBlank() && !namesSomebody) {
            return;
        }
        String remedy =
                "is not set. Copy it from the settings of your OAuth app or GitHub App, or remove all of reviewloop.sign-in.";
        require(isOn(), "sign-in.client-id", remedy);
        require(!clientSecret.isBlank(), "sign-in.client-secret", remedy);
        require(
                namesSomebody,
                "sign-in",
                "names nobody who may sign in. Set reviewloop.sign-in.users, .organisations or .admins.");
        checkPeople("sign-in.users", users);
        checkPeople("sign-in.admins", admins);
        organisations.forEach(name -> require(
                name.matches(LOGIN + ID),
                "sign-in.organisations",
                "has \"%s\", which is not an organisation. Give its name as it stands in its address on GitHub, with no @ and no team."
                        .formatted(Prose.clip(name, 60))));
    }

    private static void checkPeople(String setting, List<String> entries) {
        entries.forEach(entry -> require(
                entry.matches(LOGIN + ID),
                setting,
                "has \"%s\", which is not a GitHub login. Write it with no @, as LOGIN, or as LOGIN:ID with the account's numeric id."
                        .formatted(Prose.clip(entry, 60))));
    }

    @Override
    public String toString() {
        return isOn() ? "sign-in by the client " + clientId : "no sign-in";
    }
}
