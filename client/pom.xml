<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.pqtrust</groupId>
    <artifactId>pqtrust</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>pqtrust-client</artifactId>
  <description>The Java SDK</description>

  <properties>
    <java.version>17</java.version>
    <internal>false</internal>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.pqtrust</groupId>
      <artifactId>pqtrust-pki</artifactId>
    </dependency>
    <dependency>
      <groupId>io.pqtrust</groupId>
      <artifactId>pqtrust-tls</artifactId>
    </dependency>
    <!-- Compiled for Java 25. On an earlier Java it is passed over, and Bouncy Castle runs everything. -->
    <dependency>
      <groupId>io.pqtrust</groupId>
      <artifactId>pqtrust-crypto-native</artifactId>
      <scope>runtime</scope>
    </dependency>
    <!-- An application that chooses gRPC adds it. -->
    <dependency>
      <groupId>io.grpc</groupId>
      <artifactId>grpc-netty-shaded</artifactId>
      <optional>true</optional>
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
        <groupId>io.github.ascopes</groupId>
        <artifactId>protobuf-maven-plugin</artifactId>
        <version>3.10.3</version>
        <configuration combine.self="override">
          <protocVersion>${protobuf-java.version}</protocVersion>
          <sourceDirectories>
            <sourceDirectory>src/main/proto</sourceDirectory>
          </sourceDirectories>
          <!-- The wallet's format imports nothing, so no jar need be searched for definitions. -->
          <ignoreProjectDependencies>true</ignoreProjectDependencies>
        </configuration>
        <executions>
          <execution>
            <id>generate</id>
            <goals>
              <goal>generate</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
