package io.pqtrust.kit.tls;

import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.actuate.autoconfigure.web.ManagementContextConfiguration;
import org.springframework.boot.actuate.autoconfigure.web.ManagementContextType;
import org.springframework.boot.tomcat.ConfigurableTomcatWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;

/** A management port of its own has a server of its own, which the service's customizers do not reach. */
@ManagementContextConfiguration(value = ManagementContextType.CHILD, proxyBeanMethods = false)
class ManagementTls {
    @Bean
    WebServerFactoryCustomizer<ConfigurableTomcatWebServerFactory> managementTls(ObjectProvider<ServerTls> tls) {
        return server -> tls.stream().filter(ServerTls::coversManagement).forEach(each -> each.customize(server));
    }
}
