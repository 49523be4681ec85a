"""The colour maps, as evenly spaced colours in hexadecimal. docs/plots.md credits their authors."""
from matplotlib._support import blended_map as _blended, listed_map as _listed

viridis = _blended(
    "viridis",
    "440154470c5f481769482172472a7a463480433d844045883d4e8a39568c355e8d32658e2e6d8e2b748e297b8e26828e23898e21908c"
    "1f978b1f9e8921a58526ac812eb37c39b97646c06f55c66765cb5e76d05389d5489cd93cb0dd2fc4e022d8e219ebe51afde725",
)
viridis_r = viridis.reversed()
plasma = _blended(
    "plasma",
    "0d088719068c2206902a059332059739049a40049c46039f4d02a15402a35a01a56001a66700a76d00a87301a87902a87f03a88506a7"
    "8b0aa5910ea39613a19c179ea11c9ba62098ab2594b02991b42e8db93289bd3785c13b82c5407ec9457acd4976d14e73d4526fd8576c"
    "db5c68de6065e16561e46a5ee76f5aea7457ed7953ef7e50f2834cf48849f68d45f89342f9993efa9e3bfca437fdaa34fdb031feb62e"
    "febc2bfdc328fdc926fcd025fbd624f9dd25f7e425f5eb27f2f227f0f921",
)
plasma_r = plasma.reversed()
inferno = _blended(
    "inferno",
    "0000040403120b0724150b37210c4a2e0a5a3c09654a0c6b57106d63146e70196e7d1e6d89226a962766a32b61af315cbb3755c63e4d"
    "d14644db4f3be35932eb6528f1711ef67f14f98d0afb9c06fcab0ffbba1ff9ca32f5d949f2e865f3f586fcffa4",
)
inferno_r = inferno.reversed()
magma = _blended(
    "magma",
    "0000040404140d0a28180f3e251255351069450f7654137d631980721f818025828f2a819f2f7fae347cbe3977cd3f71db476ae75263"
    "f1605df7715cfb835ffd9567fea672feb87efec98dfdda9cfdecadfcfdbf",
)
magma_r = magma.reversed()
cividis = _blended(
    "cividis",
    "00224e00234f00245100255300255400265600275800285900285b00295d002a5f002a61002b62002c64002c66002d68002e6a002e6c"
    "002f6d00306f0030700031700031710132710533710833700c34700f357012357014367016377018376f1a386f1c396f1e3a6f203a6f"
    "213b6e233c6e243c6e263d6e273e6e293f6e2a3f6d2b406d2d416d2e416d2f426d31436d32436d33446d34456c35456c36466c38476c"
    "39486c3a486c3b496c3c4a6c3d4a6c3e4b6c3f4c6c404c6c414d6c424e6c434e6c444f6c45506c46516c47516c48526c49536c4a536c"
    "4b546c4c556c4d556c4e566c4f576c50576c51586d52596d535a6d545a6d555b6d555c6d565c6d575d6d585e6d595e6e5a5f6e5b606e"
    "5c616e5d616e5e626e5e636f5f636f60646f61656f62656f636670646770656870656870666970676a71686a71696b716a6c716b6d72"
    "6c6d726c6e726d6f726e6f736f70737071737172747272747273747374757474757575757676767777767777777878777979777a7a78"
    "7b7a787c7b787d7c787e7c787e7d787f7e78807f78817f788280798381798482798582798683798784788885788985788a86788b8778"
    "8c88788d88788e89788f8a78908b78918b78928c78928d78938e78948e77958f779690779791779892779992779a93769b94769c9576"
    "9d95769e96769f9775a09875a19975a29975a39a74a49b74a59c74a69c74a79d73a89e73a99f73aaa073aba072aca172ada272aea371"
    "afa471b0a571b1a570b3a670b4a76fb5a86fb6a96fb7a96eb8aa6eb9ab6dbaac6dbbad6dbcae6cbdae6cbeaf6bbfb06bc0b16ac1b26a"
    "c2b369c3b369c4b468c5b568c6b667c7b767c8b866c9b965cbb965ccba64cdbb63cebc63cfbd62d0be62d1bf61d2c060d3c05fd4c15f"
    "d5c25ed6c35dd7c45cd9c55cdac65bdbc75adcc859ddc858dec958dfca57e0cb56e1cc55e2cd54e4ce53e5cf52e6d051e7d150e8d24f"
    "e9d34eead34cebd44bedd54aeed649efd748f0d846f1d945f2da44f3db42f5dc41f6dd3ff7de3ef8df3cf9e03afbe138fce236fde334"
    "fee434fee535fee636fee838",
)
cividis_r = cividis.reversed()
turbo = _blended(
    "turbo",
    "30123b38276d3f3b98434fbb4662d74774ed4686fa4098ff35aaf929bbec1ecbdb18d9c81ae4b627eea43cf58d56fb7572fe5e8dff4a"
    "a3fd3cb5f735c8ef34d8e436e7d739f2c93afaba39fea933fe952bfb8022f66b19ee5710e4460bd93707ca2a04ba1f02a71401920c01"
    "7a0403",
)
turbo_r = turbo.reversed()
twilight = _blended(
    "twilight",
    "e2d9e2d4d6dcbccbd1a0bcc988acc4769bc16989be6275ba5f60b45e4ba95c359a5521824915633a11482f1436",
)
twilight_r = twilight.reversed()
coolwarm = _blended(
    "coolwarm",
    "3b4cc0455bcd4f69d95978e36485ec7092f37b9ff987aafc93b5fe9fbeffaac7fdb5cefac0d4f5cad8eed4dbe6dddddde5d8d1ecd2c4"
    "f2cbb7f5c2aaf7b89cf7ad8ff5a081f29374ee8468e7755be0654fd75344cc403ac12a30b40426",
)
coolwarm_r = coolwarm.reversed()
gray = _blended("gray", "000000ffffff")
gray_r = gray.reversed()
binary = _blended("binary", "ffffff000000")
binary_r = binary.reversed()
bone = _blended("bone", "0000001c1c2738384e545574707b8f8ba1aba8c7c7d3e3e3ffffff")
bone_r = bone.reversed()
copper = _blended(
    "copper",
    "000000140c082719103b25184f3220623e28764b308a57389d643fb17047c57d4fd98957ec955fffa267ffae6fffbb77ffc77f",
)
copper_r = copper.reversed()
pink = _blended(
    "pink",
    "1e0000341c1c4327274f30305a3838633e3e6c4444744a4a7b4f4f8253538958588f5c5c9660609b6464a16868a76c6cac6f6fb17373"
    "b67676bb7979c07c7cc3827fc58882c78f85c99588cb9b8bcca18ecea691d0ab93d2b096d4b598d6ba9bd8bf9dd9c4a0dbc8a2ddcda5"
    "dfd1a7e0d5a9e2d9ace4ddaee5e1b0e7e5b2e9e9b5eaeabbececc1eeeec7efefcdf1f1d3f3f3d8f4f4ddf6f6e2f7f7e7f9f9ecfafaf1"
    "fcfcf6fdfdfaffffff",
)
pink_r = pink.reversed()
hot = _blended(
    "hot",
    "0b00001700002300002f00003b00004700005400006000006c00007800008400009000009d0000a90000b50000c10000cd0000da0000"
    "e60000f20000fe0000ff0b00ff1700ff2400ff3000ff3c00ff4800ff5400ff6000ff6d00ff7900ff8500ff9100ff9d00ffa900ffb600"
    "ffc200ffce00ffda00ffe600fff200ffff00ffff12ffff24ffff36ffff48ffff5bffff6dffff7fffff91ffffa4ffffb6ffffc8ffffda"
    "ffffedffffff",
)
hot_r = hot.reversed()
afmhot = _blended("afmhot", "000000800000ff8000ffff80ffffff")
afmhot_r = afmhot.reversed()
gist_heat = _blended("gist_heat", "0000002000004000006000008000009f0000bf0000df2a00ff5500ff8000ffaa55ffd4aaffffff")
gist_heat_r = gist_heat.reversed()
gist_earth = _blended(
    "gist_earth",
    "00000001002b01003902004303004e03005904006405006e050274060574070774070975080b75090e750910750a12750b15750b1776"
    "0c19760d1c760d1e760e20760f22770f2577102777112977112c77122e77133078133278143478153778153978163b79173d79173f79"
    "1841791943791945791a477a1b497a1b4b7a1c4d7a1d4f7a1d517b1e537b1f557b1f577b20597b215a7b215c7c225e7c23607c23627c"
    "24647c25657d25677d26687d276a7d276b7d286d7d296f7e29707e2a727e2b737e2b757e2c777f2d787f2d7a7f2e7b7f2f7d7f2f7e7f"
    "30808030817e31817d31827c32827b32837933837833847734857634857535867335867236877136877037886e37896d38896c388a6b"
    "388a6a398b68398c673a8c663a8d653b8d633b8e623c8e613c8f603d905f3d905d3e915c3e915b3f925a3f9258409357409456409455"
    "41955441955242965142965043974f43984d44984c44994b45994a459a49479a474a9b464c9c474e9c47509d48539d48559e49579f4a"
    "599f4a5ba04b5ea04b60a14c62a14c64a24d67a34e69a34e6ba44f6da44f6fa45072a55174a55176a65278a6527aa7527ca7537da853"
    "7fa85381a85482a95484a95486aa5587aa5589ab558aab568cab568eac568fac5691ad5793ad5794ae5796ae5898af5899af589baf59"
    "9db0599eb059a0b15aa2b15aa3b25aa5b25ba7b25ba8b35baab35cabb45cadb45cafb55cb0b55db2b65db4b65db5b65eb7b75eb7b65e"
    "b8b55fb8b45fb9b35fb9b360b9b260bab160bab061bbaf61bbae61bcad62bcac62bcac62bdab62bdaa63bea963bea863bfa764bfa664"
    "bfa664c0a565c0a465c1a367c2a46ac3a46cc4a46fc5a571c6a574c7a676c8a779caa87bcba97eccaa80cdaa82ceab85cfac87d0ad8a"
    "d1ae8cd3af8fd4b091d5b194d6b196d7b298d8b49bd9b59ddab7a0dbb8a2ddb9a5debba7dfbcaae0bdade1bfb0e2c1b3e3c3b6e4c5b9"
    "e6c7bce7c9bfe8cbc2e9cdc5eacfc8ebd1cbecd3ceedd5d1eed8d4f0dad7f1dcdaf2deddf3e1e0f4e4e3f5e7e6f6eae9f7ececf9efef"
    "faf2f2fbf5f5fcf8f8fdfbfb",
)
gist_earth_r = gist_earth.reversed()
cool = _blended("cool", "00ffffff00ff")
cool_r = cool.reversed()
spring = _blended("spring", "ff00ffffff00")
spring_r = spring.reversed()
summer = _blended("summer", "008066ffff66")
summer_r = summer.reversed()
autumn = _blended("autumn", "ff0000ffff00")
autumn_r = autumn.reversed()
winter = _blended("winter", "0000ff00ff80")
winter_r = winter.reversed()
Wistia = _blended("Wistia", "e4ff7affe81affbd00ffa000fc7f00")
Wistia_r = Wistia.reversed()
bwr = _blended("bwr", "0000ffffffffff0000")
bwr_r = bwr.reversed()
seismic = _blended("seismic", "00004c0000ffffffffff0000800000")
seismic_r = seismic.reversed()
jet = _blended(
    "jet",
    "00008000008400008900008d00009200009600009b00009f0000a40000a80000ad0000b20000b60000bb0000bf0000c40000c80000cd"
    "0000d10000d60000da0000df0000e30000e80000ed0000f10000f60000fa0000ff0000ff0000ff0000ff0000ff0004ff0008ff000cff"
    "0010ff0014ff0018ff001cff0020ff0024ff0028ff002cff0030ff0034ff0038ff003cff0040ff0044ff0048ff004cff0050ff0054ff"
    "0058ff005cff0060ff0064ff0068ff006cff0070ff0074ff0078ff007cff0080ff0084ff0088ff008cff0090ff0094ff0098ff009cff"
    "00a0ff00a4ff00a8ff00acff00b0ff00b4ff00b8ff00bcff00c0ff00c4ff00c8ff00ccff00d0ff00d4ff00d8ff00dcfe00e0fb00e4f8"
    "02e8f406ecf109f0ee0cf4eb0ff8e713fce416ffe119ffde1cffdb1fffd723ffd426ffd129ffce2cffca30ffc733ffc436ffc139ffbe"
    "3cffba40ffb743ffb446ffb149ffad4dffaa50ffa753ffa456ffa05aff9d5dff9a60ff9763ff9466ff906aff8d6dff8a70ff8773ff83"
    "77ff807aff7d7dff7a80ff7783ff7387ff708aff6d8dff6a90ff6694ff6397ff609aff5d9dff5aa0ff56a4ff53a7ff50aaff4dadff49"
    "b1ff46b4ff43b7ff40baff3cbeff39c1ff36c4ff33c7ff30caff2cceff29d1ff26d4ff23d7ff1fdbff1cdeff19e1ff16e4ff13e7ff0f"
    "ebff0ceeff09f1fc06f4f802f8f500fbf100feed00ffea00ffe600ffe200ffde00ffdb00ffd700ffd300ffd000ffcc00ffc800ffc400"
    "ffc100ffbd00ffb900ffb600ffb200ffae00ffab00ffa700ffa300ff9f00ff9c00ff9800ff9400ff9100ff8d00ff8900ff8600ff8200"
    "ff7e00ff7a00ff7700ff7300ff6f00ff6c00ff6800ff6400ff6000ff5d00ff5900ff5500ff5200ff4e00ff4a00ff4700ff4300ff3f00"
    "ff3b00ff3800ff3400ff3000ff2d00ff2900ff2500ff2200ff1e00ff1a00ff1600ff1300fa0f00f60b00f10800ed0400e80000e40000"
    "df0000da0000d60000d10000cd0000c80000c40000bf0000bb0000b60000b20000ad0000a80000a400009f00009b0000960000920000"
    "8d0000890000840000800000",
)
jet_r = jet.reversed()
hsv = _blended(
    "hsv",
    "ff0000ff1800ff3000ff4800ff6000ff7800ff8f00ffa700ffbf00ffd700ffef00f7ff00dfff00c7ff00afff0097ff007fff0068ff00"
    "50ff0038ff0020ff0008ff0000ff1000ff2800ff4000ff5800ff7000ff8700ff9f00ffb700ffcf00ffe700ffff00e7ff00cfff00b7ff"
    "009fff0087ff0070ff0058ff0040ff0028ff0010ff0800ff2000ff3800ff5000ff6800ff7f00ff9700ffaf00ffc700ffdf00fff700ff"
    "ff00efff00d7ff00bfff00a7ff008fff0078ff0060ff0048ff0030ff0018",
)
hsv_r = hsv.reversed()
rainbow = _blended(
    "rainbow",
    "8000ff6032fe4062fa208ef400b4ec20d4e140ecd460fac580ffb49ffaa2bfec8edfd478ffb462ff8e4aff6232ff3219ff0000",
)
rainbow_r = rainbow.reversed()
gist_rainbow = _blended(
    "gist_rainbow",
    "ff0029ff0023ff001eff0019ff0013ff000eff0009ff0003ff0200ff0700ff0d00ff1200ff1800ff1d00ff2200ff2800ff2d00ff3300"
    "ff3800ff3d00ff4300ff4800ff4e00ff5300ff5800ff5e00ff6300ff6900ff6e00ff7300ff7900ff7e00ff8400ff8900ff8e00ff9400"
    "ff9900ff9f00ffa400ffa900ffaf00ffb400ffba00ffbf00ffc400ffca00ffcf00ffd500ffda00ffe000ffe500ffea00fff000fff500"
    "fffb00feff00f9ff00f3ff00eeff00e8ff00e3ff00deff00d8ff00d3ff00cdff00c8ff00c3ff00bdff00b8ff00b2ff00adff00a8ff00"
    "a2ff009dff0097ff0092ff008dff0087ff0082ff007cff0077ff0072ff006cff0067ff0061ff005cff0056ff0051ff004cff0046ff00"
    "41ff003bff0036ff0031ff002bff0026ff0020ff001bff0016ff0010ff000bff0005ff0000ff0000ff0500ff0b00ff1000ff1600ff1b"
    "00ff2000ff2600ff2b00ff3000ff3600ff3b00ff4100ff4600ff4b00ff5100ff5600ff5b00ff6100ff6600ff6c00ff7100ff7600ff7c"
    "00ff8100ff8600ff8c00ff9100ff9700ff9c00ffa100ffa700ffac00ffb100ffb700ffbc00ffc200ffc700ffcc00ffd200ffd700ffdc"
    "00ffe200ffe700ffed00fff200fff700fffd00fcff00f6ff00f1ff00ecff00e6ff00e1ff00dbff00d6ff00d0ff00cbff00c6ff00c0ff"
    "00bbff00b5ff00b0ff00aaff00a5ff00a0ff009aff0095ff008fff008aff0084ff007fff0079ff0074ff006fff0069ff0064ff005eff"
    "0059ff0053ff004eff0049ff0043ff003eff0038ff0033ff002dff0028ff0023ff001dff0018ff0012ff000dff0007ff0002ff0400ff"
    "0900ff0e00ff1400ff1900ff1f00ff2400ff2a00ff2f00ff3400ff3a00ff3f00ff4500ff4a00ff5000ff5500ff5a00ff6000ff6500ff"
    "6b00ff7000ff7600ff7b00ff8100ff8600ff8b00ff9100ff9600ff9c00ffa100ffa700ffac00ffb100ffb700ffbc00ffc200ffc700ff"
    "cd00ffd200ffd700ffdd00ffe200ffe800ffed00fff300fff800fffe00ffff00fbff00f6ff00f0ff00ebff00e5ff00e0ff00daff00d5"
    "ff00d0ff00caff00c5ff00bf",
)
gist_rainbow_r = gist_rainbow.reversed()
nipy_spectral = _blended(
    "nipy_spectral",
    "0000007700888800990000aa0000dd0077dd0099dd00aaaa00aa8800990000bb0000dd0000ff00bbff00eeee00ffcc00ff9900ff0000"
    "dd0000cc0000cccccc",
)
nipy_spectral_r = nipy_spectral.reversed()
terrain = _blended(
    "terrain",
    "3333992255bb1177dd0099ff00b2b200cc6633d67066e07a99eb85ccf58fffff99e6de8bccbe7db29d70997c62805c54997c76b29d98"
    "ccbebbe6deddffffff",
)
terrain_r = terrain.reversed()
ocean = _blended("ocean", "0080000000550080aaffffff")
ocean_r = ocean.reversed()
gnuplot = _blended(
    "gnuplot",
    "00000010000617000d1c001320001924001f2700262a002c2d003230003832003e35004437004a3a00503c00563e005c400062420068"
    "44006d46007347007949007e4b00844d00894e008e50009351009853009d5400a25600a75700ac5900b05a01b55c01b95d01be5e01c2"
    "6001c66101ca6201cd6401d16501d56601d86701db6901de6a01e16b01e46c01e76d02ea6f02ec7002ee7102f17202f37302f47402f6"
    "7502f87603f97703fa7903fb7a03fc7b03fd7c03fe7d03fe7e04ff7f04ff8004ff8104ff8204ff8305fe8405fe8505fd8605fc8706fb"
    "8706fa8806f88906f78a06f58b07f38c07f28d07ef8e08ed8f08eb9008e89108e69109e39209e09309dd940ada950ad6960ad3970bcf"
    "970bcb980cc8990cc49a0cc09b0dbb9c0db79c0eb39d0eae9e0ea99f0fa5a00fa0a0109ba11096a21191a3118ca41286a41281a5137b"
    "a61376a71470a7146ba81565a9165faa1659aa1753ab174dac1847ad1941ad193bae1a35af1b2fb01b29b01c22b11d1cb21d16b31e10"
    "b31f09b42003b52000b52100b62200b72300b72300b82400b92500ba2600ba2700bb2800bc2800bc2900bd2a00be2b00be2c00bf2d00"
    "c02e00c02f00c13000c23100c23200c33300c43400c43500c53600c63700c63800c73900c73a00c83c00c93d00c93e00ca3f00cb4000"
    "cb4100cc4300cc4400cd4500ce4600ce4800cf4900d04a00d04c00d14d00d14e00d25000d35100d35200d45400d45500d55700d65800"
    "d65a00d75b00d75d00d85e00d96000d96100da6300da6500db6600dc6800dc6900dd6b00dd6d00de6f00de7000df7200e07400e07600"
    "e17700e17900e27b00e27d00e37f00e48100e48300e58400e58600e68800e68a00e78c00e78e00e89000e99300e99500ea9700ea9900"
    "eb9b00eb9d00ec9f00eca200eda400eda600eea800eeab00efad00f0af00f0b200f1b400f1b600f2b900f2bb00f3be00f3c000f4c300"
    "f4c500f5c800f5ca00f6cd00f6cf00f7d200f7d500f8d700f8da00f9dd00f9df00fae200fae500fbe800fbeb00fced00fcf000fdf300"
    "fdf600fef900fefc00ffff00",
)
gnuplot_r = gnuplot.reversed()
gnuplot2 = _blended(
    "gnuplot2",
    "00000000000400000800000c00001000001400001800001c00002000002400002800002c00003000003400003800003c000040000044"
    "00004800004c00005000005400005800005c00006000006400006800006c00007000007400007800007c00008000008400008800008c"
    "00009000009400009800009c0000a00000a40000a80000ac0000b00000b40000b80000bc0000c00000c40000c80000cc0000d00000d4"
    "0000d80000dc0000e00000e40000e80000ec0000f00000f40000f80000fc0100ff0400ff0700ff0a00ff0d00ff1000ff1400ff1700ff"
    "1a00ff1d00ff2000ff2300ff2600ff2900ff2d00ff3000ff3300ff3600ff3900ff3c00ff3f00ff4200ff4600ff4900ff4c00ff4f00ff"
    "5200ff5500ff5800ff5b00ff5f00ff6200ff6500ff6800ff6b00ff6e00ff7100ff7400ff7800ff7b00ff7e00ff8100ff8400ff8700ff"
    "8a02fd8d04fb9106f99408f7970af59a0cf39d0ef1a010efa312eda614ebaa16e9ad18e7b01ae5b31ce3b61ee1b920dfbc22ddbf24db"
    "c326d9c628d7c92ad5cc2cd3cf2ed1d230cfd532cdd834cbdc36c9df38c7e23ac5e53cc3e83ec1eb40bfee42bdf144bbf546b9f848b7"
    "fb4ab5fe4cb3ff4eb1ff50afff52adff54abff56a9ff58a7ff5aa5ff5ca3ff5ea1ff609fff629dff649bff6699ff6897ff6a95ff6c93"
    "ff6e91ff708fff728dff748bff7689ff7887ff7a85ff7c83ff7e81ff807fff827dff847bff8679ff8877ff8a75ff8c73ff8e71ff906f"
    "ff926dff946bff9669ff9867ff9a65ff9c63ff9e61ffa05fffa25dffa45bffa659ffa857ffaa55ffac53ffae51ffb04fffb24dffb44b"
    "ffb649ffb847ffba45ffbc43ffbe41ffc03fffc23dffc43bffc639ffc837ffca35ffcc33ffce31ffd02fffd22dffd42bffd629ffd827"
    "ffda25ffdc23ffde21ffe01fffe21dffe41bffe619ffe817ffea15ffec13ffee11fff00ffff20dfff40bfff609fff807fffa05fffc03"
    "fffe01ffff05ffff11ffff1effff2affff37ffff43ffff50ffff5cffff69ffff75ffff82ffff8effff9bffffa7ffffb4ffffc0ffffcd"
    "ffffdaffffe6fffff3ffffff",
)
gnuplot2_r = gnuplot2.reversed()
cubehelix = _blended(
    "cubehelix",
    "0000001007131810281b1d3b182e4915414e16534c1c63442b6f39437731607a2f817a37a07949ba7964cb7c85d483a7d490c6cea0de"
    "c7b3edc2c6f3c2d8f3cae7f0d9f2efebf9f3ffffff",
)
cubehelix_r = cubehelix.reversed()
brg = _blended("brg", "0000ffff000000ff00")
brg_r = brg.reversed()
CMRmap = _blended("CMRmap", "0000002626804c26bf993380ff4026e68000e6bf1ae6e680ffffff")
CMRmap_r = CMRmap.reversed()
Greys = _blended("Greys", "fffffff0f0f0d9d9d9bdbdbd969696737373525252252525000000")
Greys_r = Greys.reversed()
Purples = _blended("Purples", "fcfbfdefedf5dadaebbcbddc9e9ac8807dba6a51a354278f3f007d")
Purples_r = Purples.reversed()
Blues = _blended("Blues", "f7fbffdeebf7c6dbef9ecae16baed64292c62171b508519c08306b")
Blues_r = Blues.reversed()
Greens = _blended("Greens", "f7fcf5e5f5e0c7e9c0a1d99b74c47641ab5d238b45006d2c00441b")
Greens_r = Greens.reversed()
Oranges = _blended("Oranges", "fff5ebfee6cefdd0a2fdae6bfd8d3cf16913d94801a636037f2704")
Oranges_r = Oranges.reversed()
Reds = _blended("Reds", "fff5f0fee0d2fcbba1fc9272fb6a4aef3b2ccb181da50f1567000d")
Reds_r = Reds.reversed()
YlOrBr = _blended("YlOrBr", "ffffe5fff7bcfee391fec44ffe9929ec7014cc4c02993404662506")
YlOrBr_r = YlOrBr.reversed()
YlOrRd = _blended("YlOrRd", "ffffccffeda0fed976feb24cfd8d3cfc4e2ae31a1cbd0026800026")
YlOrRd_r = YlOrRd.reversed()
OrRd = _blended("OrRd", "fff7ecfee8c8fdd49efdbb84fc8d59ef6548d7301fb300007f0000")
OrRd_r = OrRd.reversed()
PuRd = _blended("PuRd", "f7f4f9e7e1efd4b9dac994c7df65b0e7298ace125698004367001f")
PuRd_r = PuRd.reversed()
RdPu = _blended("RdPu", "fff7f3fde0ddfcc5c0fa9fb5f768a1dd3497ae017e7a017749006a")
RdPu_r = RdPu.reversed()
BuPu = _blended("BuPu", "f7fcfde0ecf4bfd3e69ebcda8c96c68c6bb188419d810f7c4d004b")
BuPu_r = BuPu.reversed()
GnBu = _blended("GnBu", "f7fcf0e0f3dbccebc5a8ddb57bccc44eb3d32b8cbe0868ac084081")
GnBu_r = GnBu.reversed()
PuBu = _blended("PuBu", "fff7fbece7f2d0d1e6a6bddb74a9cf3690c00570b0045a8d023858")
PuBu_r = PuBu.reversed()
YlGnBu = _blended("YlGnBu", "ffffd9edf8b1c7e9b47fcdbb41b6c41d91c0225ea8253494081d58")
YlGnBu_r = YlGnBu.reversed()
PuBuGn = _blended("PuBuGn", "fff7fbece2f0d0d1e6a6bddb67a9cf3690c002818a016c59014636")
PuBuGn_r = PuBuGn.reversed()
BuGn = _blended("BuGn", "f7fcfde5f5f9ccece699d8c966c2a441ae76238b45006d2c00441b")
BuGn_r = BuGn.reversed()
YlGn = _blended("YlGn", "ffffe5f7fcb9d9f0a3addd8e78c67941ab5d238443006837004529")
YlGn_r = YlGn.reversed()
PiYG = _blended("PiYG", "8e0152c51b7dde77aef1b6dafde0eff7f7f7e6f5d0b8e1867fbc414d9221276419")
PiYG_r = PiYG.reversed()
PRGn = _blended("PRGn", "40004b762a839970abc2a5cfe7d4e8f7f7f7d9f0d3a6dba05aae611b783700441b")
PRGn_r = PRGn.reversed()
BrBG = _blended("BrBG", "5430058c510abf812ddfc27df6e8c3f5f5f5c7eae580cdc135978f01665e003c30")
BrBG_r = BrBG.reversed()
PuOr = _blended("PuOr", "7f3b08b35806e08214fdb863fee0b6f7f7f7d8daebb2abd28073ac5427882d004b")
PuOr_r = PuOr.reversed()
RdGy = _blended("RdGy", "67001fb2182bd6604df4a582fddbc7ffffffe0e0e0bababa8787874d4d4d1a1a1a")
RdGy_r = RdGy.reversed()
RdBu = _blended("RdBu", "67001fb2182bd6604df4a582fddbc7f7f7f7d1e5f092c5de4393c32166ac053061")
RdBu_r = RdBu.reversed()
RdYlBu = _blended("RdYlBu", "a50026d73027f46d43fdae61fee090ffffbfe0f3f8abd9e974add14575b4313695")
RdYlBu_r = RdYlBu.reversed()
RdYlGn = _blended("RdYlGn", "a50026d73027f46d43fdae61fee08bffffbfd9ef8ba6d96a66bd631a9850006837")
RdYlGn_r = RdYlGn.reversed()
Spectral = _blended("Spectral", "9e0142d53e4ff46d43fdae61fee08bffffbfe6f598abdda466c2a53288bd5e4fa2")
Spectral_r = Spectral.reversed()
tab10 = _listed("tab10", "1f77b4ff7f0e2ca02cd627289467bd8c564be377c27f7f7fbcbd2217becf")
tab10_r = tab10.reversed()
tab20 = _listed(
    "tab20",
    "1f77b4aec7e8ff7f0effbb782ca02c98df8ad62728ff98969467bdc5b0d58c564bc49c94e377c2f7b6d27f7f7fc7c7c7bcbd22dbdb8d"
    "17becf9edae5",
)
tab20_r = tab20.reversed()
tab20b = _listed(
    "tab20b",
    "393b795254a36b6ecf9c9ede6379398ca252b5cf6bcedb9c8c6d31bd9e39e7ba52e7cb94843c39ad494ad6616be7969c7b4173a55194"
    "ce6dbdde9ed6",
)
tab20b_r = tab20b.reversed()
tab20c = _listed(
    "tab20c",
    "3182bd6baed69ecae1c6dbefe6550dfd8d3cfdae6bfdd0a231a35474c476a1d99bc7e9c0756bb19e9ac8bcbddcdadaeb636363969696"
    "bdbdbdd9d9d9",
)
tab20c_r = tab20c.reversed()
Set1 = _listed("Set1", "e41a1c377eb84daf4a984ea3ff7f00ffff33a65628f781bf999999")
Set1_r = Set1.reversed()
Set2 = _listed("Set2", "66c2a5fc8d628da0cbe78ac3a6d854ffd92fe5c494b3b3b3")
Set2_r = Set2.reversed()
Set3 = _listed("Set3", "8dd3c7ffffb3bebadafb807280b1d3fdb462b3de69fccde5d9d9d9bc80bdccebc5ffed6f")
Set3_r = Set3.reversed()
Pastel1 = _listed("Pastel1", "fbb4aeb3cde3ccebc5decbe4fed9a6ffffcce5d8bdfddaecf2f2f2")
Pastel1_r = Pastel1.reversed()
Pastel2 = _listed("Pastel2", "b3e2cdfdcdaccbd5e8f4cae4e6f5c9fff2aef1e2cccccccc")
Pastel2_r = Pastel2.reversed()
Paired = _listed("Paired", "a6cee31f78b4b2df8a33a02cfb9a99e31a1cfdbf6fff7f00cab2d66a3d9affff99b15928")
Paired_r = Paired.reversed()
Accent = _listed("Accent", "7fc97fbeaed4fdc086ffff99386cb0f0027fbf5b17666666")
Accent_r = Accent.reversed()
Dark2 = _listed("Dark2", "1b9e77d95f027570b3e7298a66a61ee6ab02a6761d666666")
Dark2_r = Dark2.reversed()
grey = gray
grey_r = gray_r
gist_gray = gray
gist_yarg = binary
Grays = Greys
