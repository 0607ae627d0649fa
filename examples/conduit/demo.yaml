# Invented people and articles. `ninefold dev` plays these steps so that the last ends now.
people:
  wil:
    {
      name: Wil Writer,
      username: wil,
      bio: Bakes at weekends and writes about it.,
      roles: [author],
    }
  rhea: { name: Rhea Reader, username: rhea, bio: Walks first and reads later., roles: [author] }
  noa: { name: Noa Newcomer, username: noa, roles: [author] }
  ada: { name: Ada Admin, username: ada, roles: [admin] }

setup:
  - { as: wil, create: Tag, name: baking, values: { name: baking } }
  - { as: wil, create: Tag, name: howto, values: { name: how-to } }
  - { as: rhea, create: Tag, name: walking, values: { name: walking } }
  - as: wil
    create: Article
    name: loaf
    values:
      title: A loaf in four steps
      description: Flour, water, salt and a night of waiting.
      tags: [$baking, $howto]
      body: |
        Good bread takes little work and **a lot of time**.

        ## The steps

        1. Mix flour, water, salt and a spoon of starter.
        2. Fold the dough a few times.
        3. Leave it in the cold overnight.
        4. Bake it in a pot with the lid on.
  - { wait: 3d }
  - as: rhea
    create: Article
    name: walk
    values:
      title: What to pack for a long walk
      description: Less than you think, apart from socks.
      tags: [$walking, $howto]
      body: Take water, a map and a second pair of socks. Leave the rest at home.
  - { as: rhea, create: Follow, values: { author: $wil } }
  - { as: rhea, create: Favorite, values: { article: $loaf } }
  - { as: noa, create: Favorite, values: { article: $loaf } }
  - { as: rhea, create: Comment, values: { article: $loaf, body: "Does it work with rye?" } }
  - { wait: 1d }
  - {
      as: wil,
      create: Comment,
      values: { article: $loaf, body: "It does, with a little more water." },
    }
  - as: wil
    create: Article
    values:
      title: Keeping a starter alive
      description: It is harder to kill than people say.
      tags: [$baking]
      body: Feed it once a week, and keep it in the fridge.
