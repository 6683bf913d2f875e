package io.reviewloop.access;

import static java.util.Objects.requireNonNull;

import io.reviewloop.config.Settings;
import io.reviewloop.github.GitHubHost;
import io.reviewloop.http.HttpClients;
import io.reviewloop.model.Person;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.springframework.http.converter.FormHttpMessageConverter;
import org.springframework.security.oauth2.client.endpoint.OAuth2AccessTokenResponseClient;
import org.springframework.security.oauth2.client.endpoint.OAuth2AuthorizationCodeGrantRequest;
import org.springframework.security.oauth2.client.endpoint.RestClientAuthorizationCodeTokenResponseClient;
import org.springframework.security.oauth2.client.registration.ClientRegistration;
import org.springframework.security.oauth2.client.userinfo.OAuth2UserRequest;
import org.springframework.security.oauth2.core.AuthorizationGrantType;
import org.springframework.security.oauth2.core.ClientAuthenticationMethod;
import org.springframework.security.oauth2.core.OAuth2AuthenticationException;
import org.springframework.security.oauth2.core.OAuth2AuthorizationException;
import org.springframework.security.oauth2.core.OAuth2Error;
import org.springframework.security.oauth2.core.endpoint.DefaultMapOAuth2AccessTokenResponseConverter;
import org.springframework.security.oauth2.core.http.converter.OAuth2AccessTokenResponseHttpMessageConverter;
import org.springframework.security.oauth2.core.user.DefaultOAuth2User;
import org.springframework.security.oauth2.core.user.OAuth2User;
import org.springframework.stereotype.Component;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;
import tools.jackson.databind.JsonNode;

/** The service as GitHub's OAuth client. It asks for no scope, and uses a person's token only to learn who they are. */
@Component
public class OAuthApp {
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    private final Settings settings;
    private final GitHubHost host;

    OAuthApp(Settings settings) {
        this.settings = settings;
        this.host = new GitHubHost(settings.github().web());
    }

    public boolean isSetUp() {
        return settings.signIn().isOn();
    }

    public ClientRegistration registration(String id, String callbackPath) {
        return ClientRegistration.withRegistrationId(id)
                .clientId(settings.signIn().clientId().strip())
                .clientSecret(settings.signIn().clientSecret().strip())
                .clientAuthenticationMethod(ClientAuthenticationMethod.CLIENT_SECRET_POST)
                .clientSettings(ClientRegistration.ClientSettings.builder()
                        .requireProofKey(true)
                        .build())
                .authorizationGrantType(AuthorizationGrantType.AUTHORIZATION_CODE)
                .redirectUri(settings.linkBase().orElse("{baseUrl}") + callbackPath)
                .authorizationUri(host.web() + "/login/oauth/authorize")
                .tokenUri(host.web() + "/login/oauth/access_token")
                .build();
    }

    public OAuth2AccessTokenResponseClient<OAuth2AuthorizationCodeGrantRequest> codeExchange() {
        var standard = new DefaultMapOAuth2AccessTokenResponseConverter();
        var answers = new OAuth2AccessTokenResponseHttpMessageConverter();
        answers.setAccessTokenResponseConverter(answer -> {
            // GitHub refuses with a 200, where the standard has a 400.
            if (answer.get("error") instanceof String code) {
                throw new OAuth2AuthorizationException(new OAuth2Error(code));
            }
            return standard.convert(answer);
        });
        var exchange = new RestClientAuthorizationCodeTokenResponseClient();
        exchange.setRestClient(http().configureMessageConverters(converters -> converters
                        .addCustomConverter(new FormHttpMessageConverter())
                        .addCustomConverter(answers))
                .build());
        return exchange;
    }

    public OAuth2User userOf(OAuth2UserRequest signedIn) {
        try {
            JsonNode user = http().build()
                    .get()
                    .uri(host.rest() + "/user")
                    .headers(headers ->
                            headers.setBearerAuth(signedIn.getAccessToken().getTokenValue()))
                    .retrieve()
                    .body(JsonNode.class);
            if (user == null
                    || !user.path("id").canConvertToLong()
                    || !user.path("login").isString()) {
                throw new OAuth2AuthenticationException("invalid_user_info_response");
            }
            return new DefaultOAuth2User(
                    List.of(),
                    Map.of(
                            "id",
                            user.path("id").asLong(),
                            "login",
                            user.path("login").asString()),
                    "login");
        } catch (RestClientException e) {
            throw new OAuth2AuthenticationException(new OAuth2Error("invalid_user_info_response"), e);
        }
    }

    /** Of what {@link #userOf} gave. */
    public static Person personOf(OAuth2User user) {
        return new Person(requireNonNull(user.<Long>getAttribute("id")), user.getName());
    }

    private static RestClient.Builder http() {
        return RestClient.builder()
                .requestFactory(HttpClients.ofProcess().requests(PATIENCE, PATIENCE))
                .defaultHeader("User-Agent", "ReviewLoop");
    }
}
