package io.reviewloop.access;

import static io.reviewloop.platform.settings.SettingChecks.require;

import io.reviewloop.platform.messages.TextFormat;
import java.time.Duration;
import java.util.List;
import org.hibernate.validator.constraints.time.DurationMin;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The {@code reviewloop.sign-in.*} settings. An entry is a login or login:ID. {@code recheck} limits caching. */
public record SignInSettings(
        @DefaultValue("") String clientId,
        @DefaultValue("") String clientSecret,
        @DefaultValue List<String> users,
        @DefaultValue List<String> organisations,
        @DefaultValue List<String> admins,
        @DurationMin(millis = 1) Duration recheck) {
    private static final String ENTRY = "\\w[\\w-]{0,99}(:[1-9]\\d{0,17})?";

    public boolean isEnabled() {
        return !clientId.isBlank();
    }

    public void check() {
        boolean allowsAnyone = !users.isEmpty() || !organisations.isEmpty() || !admins.isEmpty();
        if (!isEnabled() && clientSecret.isBlank() && !allowsAnyone) {
            return;
        }
        String remedy =
                "is not set. Copy it from the settings of your OAuth app or GitHub App, or remove all of reviewloop.sign-in.";
        require(isEnabled(), "sign-in.client-id", remedy);
        require(!clientSecret.isBlank(), "sign-in.client-secret", remedy);
        require(
                allowsAnyone,
                "sign-in",
                "names nobody who may sign in. Set reviewloop.sign-in.users, .organisations or .admins.");
        String login = "a GitHub login. Write it with no @, as LOGIN, or as LOGIN:ID with the account's numeric id.";
        checkEach("sign-in.users", users, login);
        checkEach("sign-in.admins", admins, login);
        checkEach(
                "sign-in.organisations",
                organisations,
                "an organisation. Give its name as it stands in its address on GitHub, with no @ and no team.");
    }

    private static void checkEach(String setting, List<String> entries, String expected) {
        for (String entry : entries) {
            require(
                    entry.matches(ENTRY),
                    setting,
                    "has \"%s\", which is not %s".formatted(TextFormat.truncate(entry, 60), expected));
        }
    }

    @Override
    public String toString() {
        return isEnabled() ? "sign-in by the client " + clientId : "no sign-in";
    }
}
