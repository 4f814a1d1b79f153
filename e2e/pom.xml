<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.pqtrust</groupId>
    <artifactId>pqtrust</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>pqtrust-e2e</artifactId>
  <description>Tests of the whole stack, through the SDK, REST, gRPC and the command line</description>

  <properties>
    <excludedGroups>fabric,openssl</excludedGroups>
    <pqtrust.ledger>local</pqtrust.ledger>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.pqtrust</groupId>
      <artifactId>pqtrust-client</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.pqtrust</groupId>
      <artifactId>pqtrust-devstack</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.pqtrust</groupId>
      <artifactId>pqtrust-ledger-adapter</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.pqtrust</groupId>
      <artifactId>pqtrust-gateway-bridge</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.pqtrust</groupId>
      <artifactId>pqtrust-chaincode</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.pqtrust</groupId>
      <artifactId>pqtrust-pki</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <pqtrust.ledger>${pqtrust.ledger}</pqtrust.ledger>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The stack tests on Fabric, and the tests of Fabric alone. Needs its programs in FABRIC_BIN or on PATH. -->
    <profile>
      <id>fabric</id>
      <properties>
        <excludedGroups>openssl</excludedGroups>
        <pqtrust.ledger>fabric</pqtrust.ledger>
      </properties>
    </profile>
  </profiles>
</project>
