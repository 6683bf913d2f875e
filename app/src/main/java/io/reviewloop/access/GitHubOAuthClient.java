package io.reviewloop.access;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.Person;
import io.reviewloop.github.client.GitHubHost;
import io.reviewloop.github.client.GitHubSettings;
import io.reviewloop.platform.PublicUrl;
import io.reviewloop.platform.http.HttpClientFactory;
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

/** The OAuth client for signing in with GitHub. It requests no scope, and uses a token only to identify its owner. */
@Component
public class GitHubOAuthClient {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    private final SignInSettings settings;
    private final PublicUrl publicUrl;
    private final GitHubHost host;

    GitHubOAuthClient(SignInSettings settings, GitHubSettings github, PublicUrl publicUrl) {
        this.settings = settings;
        this.publicUrl = publicUrl;
        this.host = new GitHubHost(github.web());
    }

    public boolean isConfigured() {
        return settings.isEnabled();
    }

    public ClientRegistration registration(String id, String callbackPath) {
        return ClientRegistration.withRegistrationId(id)
                .clientId(settings.clientId().strip())
                .clientSecret(settings.clientSecret().strip())
                .clientAuthenticationMethod(ClientAuthenticationMethod.CLIENT_SECRET_POST)
                .clientSettings(ClientRegistration.ClientSettings.builder()
                        .requireProofKey(true)
                        .build())
                .authorizationGrantType(AuthorizationGrantType.AUTHORIZATION_CODE)
                .redirectUri(publicUrl.value().orElse("{baseUrl}") + callbackPath)
                .authorizationUri(host.web() + "/login/oauth/authorize")
                .tokenUri(host.web() + "/login/oauth/access_token")
                .build();
    }

    public OAuth2AccessTokenResponseClient<OAuth2AuthorizationCodeGrantRequest> tokenResponseClient() {
        var standard = new DefaultMapOAuth2AccessTokenResponseConverter();
        var responseConverter = new OAuth2AccessTokenResponseHttpMessageConverter();
        responseConverter.setAccessTokenResponseConverter(answer -> {
            // GitHub reports an error with status 200, where the OAuth standard requires 400.
            if (answer.get("error") instanceof String code) {
                throw new OAuth2AuthorizationException(new OAuth2Error(code));
            }
            return standard.convert(answer);
        });
        var exchange = new RestClientAuthorizationCodeTokenResponseClient();
        exchange.setRestClient(restClientBuilder()
                .configureMessageConverters(converters -> converters
                        .addCustomConverter(new FormHttpMessageConverter())
                        .addCustomConverter(responseConverter))
                .build());
        return exchange;
    }

    public OAuth2User loadUser(OAuth2UserRequest userRequest) {
        try {
            JsonNode user = restClientBuilder()
                    .build()
                    .get()
                    .uri(host.rest() + "/user")
                    .headers(headers ->
                            headers.setBearerAuth(userRequest.getAccessToken().getTokenValue()))
                    .retrieve()
                    .body(JsonNode.class);
            if (user == null
                    || !user.path("id").canConvertToLong()
                    || !user.path("login").isString()) {
                throw new OAuth2AuthenticationException("invalid_user_info_response");
            }
            long id = user.path("id").asLong();
            return new DefaultOAuth2User(
                    List.of(), Map.of("id", id, "login", user.path("login").asString()), "login");
        } catch (RestClientException e) {
            throw new OAuth2AuthenticationException(new OAuth2Error("invalid_user_info_response"), e);
        }
    }

    public static Person toPerson(OAuth2User user) {
        return new Person(requireNonNull(user.<Long>getAttribute("id")), user.getName());
    }

    private static RestClient.Builder restClientBuilder() {
        return RestClient.builder()
                .requestFactory(HttpClientFactory.ofProcess().requestFactory(TIMEOUT, TIMEOUT))
                .defaultHeader("User-Agent", "ReviewLoop");
    }
}
